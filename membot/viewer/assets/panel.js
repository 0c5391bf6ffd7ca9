// This script fills the header and the side panels. Text from a recording goes in as text nodes, never as markup.

const LOW_HEALTH = 30;
const GUN_REASONS = {
  table: "from the table by distance",
  chance: "by chance",
  memory: "from what it has learned",
  recall: "for the enemy's expected distance",
  "kept in hand": "kept, as no other is much better",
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

/**
 * Returns the rows of a reason, each as a heading and a text. A first line "IF ... THEN ..." makes two rows, and the
 * rule's value follows it. A later line such as "Item: ..." has its first word as its heading.
 */
function reasonRows(rule, value) {
  const [first, ...others] = rule.split(/\s*\n\s*/);
  const [, condition, action] = /^IF (.*) THEN (.*)$/.exec(first) ?? [];
  const rows = condition ? [["IF", condition], ["THEN", action]] : [[others.length ? "Choice" : "", first]];
  const details = others.map((line) => /^([A-Z][a-z]{1,7}): (.*)$/.exec(line)?.slice(1) ?? ["", line]);
  const valueIsExplained = details.some(([heading]) => heading === "Value");
  if (value !== null && !valueIsExplained) rows.push(["WITH", `value ${value.toFixed(3)}`]);
  return [...rows, ...details];
}

class Panel {
  #shown = null;
  #behavioursListed = 0;

  /** `goTo` is called with a frame's index when the reader follows the link to a recalled episode. */
  constructor(match, about, goTo) {
    Object.assign(this, { match, about });
    byId("recall-link").onclick = (event) => {
      event.preventDefault();
      goTo(match.indexAt(this.#shown.episode_time));
    };
  }

  draw(index) {
    const frame = this.match.frames[index];
    if (frame === this.#shown && this.#behavioursListed === behaviourColours.size) return;
    this.#drawHeader(frame);
    showTeams(frame);
    this.#drawBody(frame);
    this.#drawWhy(frame);
    this.#drawRecall(frame);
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
    const held = [`${weapon}, `, element("span", {}, `ammo ${ammo}`), amplified ? ", amplified" : ""];
    byId("weapon").replaceChildren(...(weapon ? held : ["nothing"]));
    const sightings = players.map(([at, , name, gun, , , theirs]) => {
      const distance = Math.round(Math.hypot(...at.map((value, axis) => value - place[axis])));
      const details = element("small", {}, `${distance} away${gun && ", " + gun}`);
      return element("li", {}, `${name}${team && theirs === team ? " (mate)" : ""} `, details);
    });
    byId("sight").replaceChildren(...(players.length ? sightings : [element("li", {}, "nobody")]));
  }

  #drawWhy({ behaviour, rule, value, exploring, late }) {
    for (const [name, style] of [...behaviourColours].slice(this.#behavioursListed)) {
      byId("behaviours").append(element("li", { style: `--colour: ${style}` }, name));
      this.#behavioursListed++;
    }
    for (const item of byId("behaviours").children) item.ariaCurrent = String(item.textContent === behaviour);
    show("exploring", late ? "too late to act on this tick" : exploring ? "exploring" : "");
    const unknown = "The behaviour is unknown: the recording holds no reasons for this tick.";
    const unexplained = behaviour ? "The bot gave no reason." : unknown;
    const rows = reasonRows(rule.trim() || unexplained, value).map(([heading, text]) => {
      const unbroken = text.replace(/episode (?=\d)/g, "episode\u00a0");
      const cells = [heading && element("b", {}, heading + " "), element("span", {}, unbroken + " ")];
      return element("span", {}, ...cells.filter(Boolean));
    });
    byId("rule").replaceChildren(...rows);
  }

  /** Says when the recalled event happened, with a link to it if the page has that frame. */
  #drawRecall({ episode_time: then, time }) {
    byId("recall").hidden = then === null;
    if (then === null) return;
    const when = then < 0 ? "before this recording began" : `at ${clock(then)}, ${Math.round(time - then)} s earlier`;
    show("recall-text", `That was ${when}.`);
    byId("recall-link").hidden = then < this.match.start;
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
    show("ranking-title", ranking.length ? "Score" : "");
    byId("ranking").replaceChildren(...rows);
  }
}
