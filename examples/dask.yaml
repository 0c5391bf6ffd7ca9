# A Dask cluster that admits only those who hold dask.pem. On one machine:
#
#   (umask 077; openssl req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=membot -keyout dask.pem -out dask.pem)
#   export DASK_CONFIG=examples/dask.yaml
#   dask scheduler --protocol tls --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 &
#   dask worker tls://127.0.0.1:8786 --nworkers 2 --nthreads 1 --host 127.0.0.1 \
#       --no-dashboard --dashboard-address 127.0.0.1:0 &
#   membot compare membot --scheduler tls://127.0.0.1:8786
#
# Libraries and exec: programs must be on the workers. A lost worker's runs are played again, and ten minutes with no
# worker stop the command. Outcomes equal local ones on the same platform.
distributed:
  comm:
    require-encryption: true
    tls:
      ca-file: dask.pem
      client: {cert: dask.pem}
      scheduler: {cert: dask.pem}
      worker: {cert: dask.pem}
