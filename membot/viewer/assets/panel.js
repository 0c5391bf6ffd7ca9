// The header and the side panel. Text from a recording goes in as text nodes, never as markup.

const LOW_HEALTH = 30;
const GUN_REASONS = {
  table: "from the table by distance",
  chance: "by chance",
  memory: "from what it has learned",
  recall: "for the recalled distance",
  "kept in hand": "kept in hand",
};
const SERVERS = { arena: "arena (synthetic)", game: "game server" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = text;
}

const percent = (share) => `${clamp(share * 100, 0, 100)}%`;

class Panel {
  #shown = null;
  #behavioursListed = 0;

  constructor(match, about) {
    Object.assign(this, { match, about });
  }

  draw(index) {
    const frame = this.match.frames[index];
    if (frame === this.#shown && this.#behavioursListed === behaviourColours.size) return;
    this.#drawHeader(frame);
    showTeams(frame);
    this.#drawBody(frame);
    this.#drawWhy(frame);
    this.#drawGun(frame);
    if (frame.ranking !== this.#shown?.ranking || frame.gun !== this.#shown.gun) this.#drawRanking(frame);
    this.#shown = frame;
  }

  #drawHeader({ name, scene, kills, deaths }) {
    const { bot } = this.about;
    show("name", name);
    show("bot", bot.toLowerCase() === name.toLowerCase() ? "" : bot);
    show("map", scene.map);
    show("server", SERVERS[scene.server] ?? "");
    show("kills", kills);
    show("deaths", deaths);
    if (scene !== this.#shown?.scene) document.title = `${name} on ${scene.map || "an unnamed map"}`;
  }

  #drawBody({ health, armour, weapon, ammo, amplified, players, place, team }) {
    show("health", health);
    show("armour", armour);
    byId("health-bar").style.width = percent(health / 100);
    byId("health-bar").classList.toggle("low", health < LOW_HEALTH);
    byId("armour-bar").style.width = percent(armour / 150);
    show("weapon", weapon ? `${weapon}, ammo ${ammo}${amplified ? ", amplified" : ""}` : "nothing");
    const sightings = players.map(([at, , name, held, , , theirs]) => {
      const distance = Math.round(Math.hypot(...at.map((value, axis) => value - place[axis])));
      return `${name}${team && theirs === team ? " (mate)" : ""} at ${distance}${held && ", " + held}`;
    });
    byId("sight").replaceChildren(...(players.length ? sightings : ["nobody"]).map((text) => element("li", {}, text)));
  }

  #drawWhy({ behaviour, rule, value, exploring, late }) {
    for (const [name, style] of [...behaviourColours].slice(this.#behavioursListed)) {
      byId("behaviours").append(element("li", { style: `--colour: ${style}` }, name));
      this.#behavioursListed++;
    }
    for (const item of byId("behaviours").children) item.ariaCurrent = String(item.textContent === behaviour);
    show("exploring", late ? "too late to act on this tick" : exploring ? "exploring" : "");
    const [, condition, action] = /^IF (.*) THEN (.*)$/s.exec(rule) ?? [];
    const unexplained = behaviour ? "The bot gave no reason." : "The behaviour is unknown: the recording holds no reasons for this tick.";
    const clause = (word, text) => element("span", {}, element("b", {}, word + " "), element("span", {}, text + " "));
    const clauses = condition ? [clause("IF", condition), clause("THEN", action)] : [rule || unexplained];
    if (value !== null) clauses.push(clause("WITH", `value ${value.toFixed(3)}`));
    byId("rule").replaceChildren(...clauses);
  }

  #drawGun({ behaviour, gun, gun_reason: reason, ranking }) {
    const unexplained = ranking.length ? "by the scores below" : "with no reason recorded";
    const why = Object.hasOwn(GUN_REASONS, reason) ? GUN_REASONS[reason] : reason || unexplained;
    const none = behaviour ? "None was chosen." : "The recording holds no choice.";
    byId("gun").replaceChildren(...(gun ? [element("b", {}, gun), `, ${why}`] : [none]));
  }

  #drawRanking({ ranking, gun }) {
    const best = ranking.reduce((most, [, score]) => Math.max(most, score), 1e-9);
    const rows = ranking.map(([label, score]) => {
      const bar = element("div", {}, element("i", { style: `width: ${percent(score / best)}` }));
      const cells = [element("span", {}, label), bar, element("b", {}, score?.toFixed(1) ?? "")];
      return element("li", { className: label === gun ? "chosen" : "" }, ...cells);
    });
    byId("ranking").replaceChildren(...rows);
  }
}
