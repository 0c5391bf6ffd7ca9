// This module synthesises short sounds. Each is a tone that slides from one pitch to another.

const TONES = {
  // wave, first and last hertz, seconds, volume
  assault_rifle: ["square", 190, 60, 0.06, 0.1],
  minigun: ["square", 150, 50, 0.05, 0.1],
  bio_rifle: ["sine", 140, 420, 0.12, 0.3],
  shock_rifle: ["sawtooth", 1100, 110, 0.25, 0.14],
  link_gun: ["triangle", 760, 380, 0.1, 0.18],
  flak_cannon: ["square", 130, 28, 0.22, 0.22],
  rocket_launcher: ["sawtooth", 70, 170, 0.3, 0.2],
  lightning_gun: ["sawtooth", 2200, 70, 0.35, 0.16],
  classic_sniper_rifle: ["square", 520, 40, 0.2, 0.2],
  burst: ["sawtooth", 90, 22, 0.4, 0.3],
  hit: ["sine", 1250, 1250, 0.05, 0.16],
  hurt: ["triangle", 170, 80, 0.14, 0.35],
  pickup: ["sine", 520, 1040, 0.13, 0.18],
  kill: ["triangle", 440, 1320, 0.35, 0.25],
  death: ["sawtooth", 220, 36, 0.7, 0.2],
};
const HALF_VOLUME_DISTANCE = 700;

let context;

/** Plays a sound that comes from `distance` away, at an angle of `bearing` to the right of the view. */
export function playSound(name, distance = 0, bearing = 0) {
  if (!TONES[name] || !document.getElementById("sound").checked) return;
  context ??= new AudioContext();
  const [type, first, last, seconds, volume] = TONES[name];
  const end = context.currentTime + seconds;
  const tone = new OscillatorNode(context, { type, frequency: first });
  const loudness = new GainNode(context, { gain: volume / (1 + distance / HALF_VOLUME_DISTANCE) });
  tone.frequency.exponentialRampToValueAtTime(last, end);
  loudness.gain.exponentialRampToValueAtTime(0.001, end);
  tone
    .connect(loudness)
    .connect(new StereoPannerNode(context, { pan: Math.sin(bearing) }))
    .connect(context.destination);
  tone.start();
  tone.stop(end);
}
