// Builds elements. A lead's text only ever becomes a text node, or the address of an http(s) link.

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en-US");
const spaced = (word) => word.replaceAll("_", " ");
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const day = (time) => String(time).slice(0, 10);

const HIDDEN_MARKS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

function visible(text) {
  return String(text).replace(
    HIDDEN_MARKS,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : visible(child)));
}

// element("td.quiet", "text", otherElement, [more])
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  made.append(...nodes(children));
  return made;
}

function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

// Our own sentences mark commands and the names of columns with backticks.
function prose(text) {
  const marked = (name) => (Object.hasOwn(facts.columns, name) ? element("bdi", facts.columns[name]) : element("code", name));
  return text.split("`").map((piece, place) => (place % 2 ? marked(piece) : piece));
}

// Our sentence, with a lead's text in place of each `%s`.
const phrase = (text, subject) => text.split("%s").map((piece, place) => [place > 0 && element("bdi", subject), prose(piece)]);

function button(selector, onclick, ...children) {
  return Object.assign(element(`button${selector}`, children), { onclick });
}

// The second click of a double-click would land on whatever the first one brought up.
const singleClick = (run) => (event) => {
  if (event.detail <= 1) run();
  else say("A double-click counts once.");
};

function link(address, text = address) {
  if (!/^https?:\/\/[^\s/]/i.test(address)) return text;
  return Object.assign(element("a", text), { href: address, target: "_blank", rel: "noopener noreferrer" });
}

function table(heads, lines) {
  const head =
    heads &&
    element(
      "tr",
      heads.map((text) => element("th", text)),
    );
  const line = (cells) =>
    cells instanceof Node
      ? cells
      : element(
          "tr",
          cells.map((cell) => element("td", cell)),
        );
  return element("table", head, lines.map(line));
}

// The value before and after, with the part that differs marked. In brief, each begins shortly before that part.
function difference(before, after, { tag, isBrief } = {}) {
  const [old, fresh] = [before, after].map((text) => (text ?? "").match(/[\p{L}\p{N}\p{M}]+|./gsu) ?? []);
  const most = Math.min(old.length, fresh.length);
  let start = 0;
  let end = 0;
  while (start < most && old[start] === fresh[start]) start++;
  while (end < most - start && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const marked = (parts, name) => {
    if (!parts.length) return element("span.quiet", "blank");
    const cut = (from, to) => parts.slice(from, to).join("");
    const last = parts.length - end;
    return element("bdi", isBrief && start > 3 ? `…${cut(start - 2, start)}` : cut(0, start), last > start && element(name, cut(start, last)), cut(last));
  };
  return [marked(old, tag ?? "del"), marked(fresh, tag ?? "ins")];
}

function say(text) {
  fill(byId("message"), text);
}

function openDialog(title, body, confirmation) {
  const dialog = byId("dialog");
  const close = button("", () => dialog.close(), confirmation ? "Cancel" : "Close");
  const confirm = singleClick(() => {
    dialog.close();
    confirmation.run();
  });
  const buttons = element("p.buttons", close, confirmation && button(".primary", confirm, confirmation.text));
  fill(dialog, Object.assign(element("h2", title), { id: "dialog-title" }), body, buttons);
  close.autofocus = Boolean(confirmation);
  dialog.showModal();
}

// A command, and a button that copies it.
function commandBlock(text) {
  const block = Object.assign(element("pre", text), { tabIndex: 0 });
  const copy = async () => {
    getSelection().selectAllChildren(block);
    await navigator.clipboard?.writeText(block.textContent).then(
      () => say("Copied."),
      () => say("The command is selected; copy it."),
    );
  };
  return element("div.command", block, button("", copy, "Copy"));
}
