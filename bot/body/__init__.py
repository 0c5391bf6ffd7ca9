"""The body carries out decisions. It holds the behaviours, the aiming and firing, and the default choice of gun."""
