// This script lists all the match's events, and keeps the latest one in view.

class EventList {
  #list = byId("news");
  #rows = []; // each with its frame's time, oldest first
  #current = null;

  constructor(match, seek) {
    Object.assign(this, { match, seek });
  }

  /** Adds the events of the frames that are new, and drops those of frames that are gone. */
  update() {
    const { match } = this;
    if (!match.frames.length) return;
    while (this.#rows[0]?.time < match.start) this.#rows.shift().row.remove();
    const first = this.#rows.length ? match.indexAt(this.#rows.at(-1).time) + 1 : 0;
    for (const { news, time } of match.frames.slice(first)) {
      for (const [kind, text] of news) {
        const cells = [element("time", {}, clock(time)), element("span", { className: kind, title: text }, text)];
        const row = element("li", {}, ...cells);
        row.onclick = () => {
          this.seek(match.indexAt(time));
          row.scrollIntoView({ block: "nearest" }); // a longer rule above may have shortened the list
        };
        this.#rows.push({ time, row });
        this.#list.append(row);
      }
    }
  }

  /** Marks the last event up to `time`, and scrolls to it unless the mouse is over the list. */
  draw(time) {
    const row = this.#rows.findLast((each) => each.time <= time)?.row ?? null;
    if (row === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "true");
    this.#current = row;
    const list = this.#list;
    const pointedAt = list.matches(":hover") && matchMedia("(hover: hover)").matches;
    if (!pointedAt) list.scrollTop = row ? row.offsetTop - list.clientHeight / 2 + row.offsetHeight / 2 : 0;
  }
}
