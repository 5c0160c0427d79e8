// Asking the server, and the rows that it has told of.

const SIGNED_OUT = 401;
const LOCKED = 423;

const given = (values) => Object.entries(values).filter(([, value]) => ![null, undefined, false, ""].includes(value));
const query = (values) => new URLSearchParams(given(values));
const address = (page, values = {}) => `#/${page}?${query(values)}`.replace(/\?$/, "");

class Refusal extends Error {}
class Silence extends Refusal {}

async function ask(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, { ...options, redirect: "manual" });
  } catch {
    throw new Silence("The server does not answer. All that was recorded is safe, and this page goes on once `osmleads serve` runs again.");
  }
  notify("silence");
  if (response.ok) return response.json();
  // These two come from a proxy.
  if (response.type === "opaqueredirect" || response.status === SIGNED_OUT)
    throw new Refusal("You are no longer signed in, so nothing was recorded. Reload the page.");
  if (!response.headers.get("Content-Type")?.startsWith("text/plain"))
    throw new Refusal(`The proxy answered with status ${response.status}. Reload the page to see what was recorded.`);
  const text = (await response.text()).trim();
  if (response.status !== LOCKED) throw new Refusal(text);
  say(`${text} Waiting for it…`);
  return ask(path, options).finally(() => say(""));
}

const read = (path, values = {}) => ask(`${path}?${query(values)}`);
const write = (path, values) =>
  ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) });

// One object for each row, so that a list, a rival and the steps to take back all see the same.
const known = new Map();
const knownPlans = {};
let rowsChanged = 0;

function takeIn({ rows, shared, plans }) {
  for (const [id, plan] of Object.entries(plans)) knownPlans[id] = Object.assign(knownPlans[id] ?? {}, plan);
  return rows.map(({ key, plan, region, values }) => {
    const fresh = Object.assign(new Row(values, shared, knownPlans[plan]), { key, region: region ?? plans[plan]?.region });
    const old = known.get(key);
    if (!old) return known.set(key, fresh).get(key);
    if (["id", "seen", "status", "lock"].some((name) => old[name] !== fresh[name])) rowsChanged += 1;
    return Object.assign(old, fresh);
  });
}

const idsOf = (rows) => ({
  actions: rows.filter((row) => !row.pair).map((row) => row.id).join(),
  candidates: rows.filter((row) => row.pair).map((row) => row.id).join(),
});

const ACTION_KINDS = ["delete", "restore", "refresh", "create"];

const questionOf = ({ kind, purpose }) => (facts.words.question[`${kind}.${purpose}`] ? `${kind}.${purpose}` : kind);
const groupName = (group) => [group.is_finding && "Optional: ", labelOf("question", questionOf(group))];

const meter = (share) => element("span.meter", sized("i", "width", share));

// A line that leads somewhere: its name and figure, and below each a remark.
function entry(href, name, figure, remark, figureRemark) {
  const cells = [element("span", name), element("b", figure), element("small", remark), element("small", figureRemark)];
  return Object.assign(element("a.entry", cells), { href });
}

const anchor = (href, ...children) => Object.assign(element("a", children), { href });
