// This script draws what only a team game has: bases and flags on the map, and the teams' scores in the header.

const OTHER_TEAM = { red: "blue", blue: "red" };
const PENNANT = new Path2D("M-1 0v-28l19 7l-17 7v14Z");

function drawBases(ctx, camera, { bases }) {
  for (const [team, place] of bases) {
    drawDisc(ctx, ...camera.point(place), Math.max(90 * camera.scale, 11), colour(team) + "50");
  }
}

/** Draws the flags. One that is held moves with its holder, and one that is away and out of sight is left out. */
function drawFlags(ctx, camera, { flags, scene }, bodies) {
  for (const [team, state, seen, holder] of flags) {
    const base = state === "home" && scene.bases.find(([owner]) => owner === team)?.[1];
    const place = (holder && bodies.find(({ name }) => name === holder)?.at) || seen || base;
    if (!place) continue;
    ctx.save();
    ctx.translate(...camera.point(place));
    if (holder) ctx.rotate(1.1); // clear of the holder's name
    Object.assign(ctx, { fillStyle: colour(team), strokeStyle: colour("text"), lineWidth: 1.5 });
    ctx.stroke(PENNANT);
    ctx.fill(PENNANT);
    ctx.restore();
  }
}

function showTeams({ team, team_scores: scores, flags, scene }) {
  document.body.dataset.team = team;
  document.body.classList.toggle("with-flags", flags.length > 0 || scene.bases.length > 0);
  for (const each of Object.keys(OTHER_TEAM)) {
    const state = flags.find(([owner]) => owner === each)?.[1] ?? "home";
    show(`${each}-score`, scores[each] ?? "\u2013");
    show(`${each}-flag`, `${each} flag ${{ held: "taken", home: "at home" }[state] ?? state}`);
    byId(`${each}-flag`).classList.toggle("home", state === "home");
  }
}
