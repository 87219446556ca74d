// Short sounds, made of plain tones.

import { afterFrame } from "../lib/after-frame.js";
import { onGesture } from "./gestures.js";
import { settings } from "./settings.js";

/** @typedef {[hertz: number, startS: number, lengthS: number, loudness: number]} Note */

/** @param {number[]} pitches @param {number} stepS @param {number} lengthS @returns {Note[]} */
const tune = (pitches, stepS, lengthS) => pitches.map((hz, at) => [hz, at * stepS, lengthS, 0.16]);

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
  flip: [[300, 0, 0.04, 0.12]],
  build: [[392, 0, 0.07, 0.16]],
  centre: [[523, 0, 0.14, 0.2]],
  rival: [[262, 0, 0.06, 0.07]],
  misfit: tune([147, 131], 0.07, 0.08),
  beaten: tune([466, 349], 0.08, 0.12),
  tick: [[587, 0, 0.1, 0.14]],
  go: [[1175, 0, 0.3, 0.16]],
  shift: tune([330, 392, 330], 0.07, 0.09),
  arrival: tune([659, 880], 0.11, 0.25),
  reaction: [[988, 0, 0.08, 0.08]],
  won: tune([523, 659, 784, 1047, 784, 1047], 0.09, 0.32),
  ended: tune([784, 659, 523], 0.12, 0.3),
};

/** @type {AudioContext | null} */
let audio = null;

/** Starts the audio at the first tap or key. */
export function listenForSoundPermission() {
  // Making the context takes long enough to drop frames, so it is not left to the first tap.
  audio = new AudioContext();
  /** On iOS, after a visit to another app, a context can say "running" and yet stay silent. */
  let wasLeft = false;
  document.addEventListener("visibilitychange", () => {
    wasLeft ||= document.hidden;
  });
  onGesture(() => {
    if (!settings.sound || !audio) return;
    if (wasLeft) {
      audio.close().catch(() => {});
      [audio, wasLeft] = [new AudioContext(), false];
    }
    if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

/** @param {keyof typeof SOUNDS} name @param {number} semitones How much higher to play it. */
export function sound(name, semitones = 0) {
  if (settings.sound) afterFrame(() => play(SOUNDS[name], semitones));
}

/** @param {Note[]} notes @param {number} semitones */
function play(notes, semitones) {
  if (audio?.state !== "running") return;
  for (const [hertz, startS, lengthS, loudness] of notes) {
    const start = audio.currentTime + startS;
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = hertz * 2 ** (semitones / 12);
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(loudness, start + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, start + lengthS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + lengthS);
  }
}
