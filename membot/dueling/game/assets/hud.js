// This module shows the figures and messages that lie over the view, and the menu.

import { WEAPON_COLOURS } from "./models.js";

const LOW_HEALTH = 30;
const HIT_SECONDS = 0.7; // hits that follow sooner are added up

const byId = (id) => document.getElementById(id);

function show(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = text;
}

/** Shows an element at once, and lets it fade. */
function flash(id, seconds, opacity = 1) {
  const frames = [opacity, opacity, 0].map((each) => ({ opacity: each, visibility: "visible" }));
  byId(id).animate(frames, 1000 * seconds);
}

export class Hud {
  #duel = { opponent: "", trials: 0 };
  #level;
  #hits = { total: 0, at: -Infinity };
  #diedAt = 0;

  setDuel(duel) {
    this.#duel = duel;
    show("opponent", duel.opponent);
  }

  setLevel(level) {
    this.#level = level;
    const slots = level.weapons.map(({ key }) => {
      const slot = document.createElement("li");
      slot.style.color = WEAPON_COLOURS[key];
      slot.append(Object.assign(document.createElement("span"), { id: `slot-${key}` }));
      return slot;
    });
    byId("weapons").replaceChildren(...slots);
  }

  /** Shows or hides the menu. `state` is "playing", "paused" or "over". */
  setState(
    state,
    title = `You against ${this.#duel.opponent}`,
    subtitle = `${this.#level?.name}. The game waits for you.`,
  ) {
    document.body.dataset.state = state;
    show("title", title);
    show("subtitle", subtitle);
  }

  showEnd({ title, subtitle, learned }) {
    this.setState("over", title, subtitle);
    show("learned", learned);
  }

  showFrameTime(seconds) {
    show("frames", `${(1000 * seconds).toFixed(0)} ms a frame`);
  }

  update({ me, score: [won, lost] }, now) {
    show("won", won);
    show("lost", lost);
    show("trial", `Trial ${Math.min(won + lost + 1, this.#duel.trials)} of ${this.#duel.trials}`);
    document.body.classList.toggle("dead", !me);
    byId("respawn").hidden = now - this.#diedAt < this.#level.respawnSeconds;
    if (!me) return;
    show("health", me.health);
    byId("health").classList.toggle("low", me.health <= LOW_HEALTH);
    show("armour", me.armour);
    show("power", me.amplified ? "Double damage" : me.protected ? "Protected" : "");
    show("ammo", me.ammo.join(" / "));
    this.#level.weapons.forEach(({ key, label }, n) => {
      const slot = byId(`slot-${key}`).parentElement;
      if (key === me.weapon) show("weapon", label);
      show(`slot-${key}`, `${(n + 1) % 10} ${label.split(" ").at(-2) ?? label}\n${me.carried[key] ?? ""}`);
      slot.hidden = !(key in me.carried);
      slot.classList.toggle("chosen", key === me.chosen);
      slot.classList.toggle("empty", !me.usable.includes(key));
    });
  }

  showHit(damage, now) {
    this.#hits = { total: damage + (now - this.#hits.at < HIT_SECONDS ? this.#hits.total : 0), at: now };
    show("hit", this.#hits.total);
    flash("hit", HIT_SECONDS);
  }

  /** Flashes the screen for damage taken. `bearing` is the angle to the attacker, or null if there is none. */
  showPain(damage, bearing) {
    flash("pain", 0.4, Math.min(0.3 + damage / 70, 1));
    if (bearing === null) return;
    byId("bearing").style.rotate = `${bearing}rad`;
    flash("bearing", 0.8, 0.8);
  }

  showKill(byMe) {
    show("news", byMe ? `You killed ${this.#duel.opponent}` : `${this.#duel.opponent} died`);
    flash("news", 2.5);
  }

  showDeath(byEnemy, cause, now) {
    this.#diedAt = now;
    show("cause", `${byEnemy ? `${this.#duel.opponent} killed you` : "You died"} (${cause.toLowerCase()})`);
  }

  showPickup(label) {
    show("pickup", label);
    flash("pickup", 1.6);
  }
}
