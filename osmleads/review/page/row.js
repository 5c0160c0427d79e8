// An action or a candidate, as page_rows.py packs it.

const facts = JSON.parse(byId("facts").textContent);

const wording = (topic, code) => facts.words[topic][code]?.[0] || spaced(code);
const labelOf = (topic, code) => facts.words[topic][code]?.[1] || spaced(code);
// The seed lists the questions by what answering them brings.
const placeOf = (question) => Object.keys(facts.words.question).indexOf(question);
const fieldName = (field) => facts.columns[field] ?? spaced(field);

const ACCEPTED = "accept";
const REJECTED = "reject";

class Row {
  constructor(values, shared, plan) {
    let group, evidence, standing;
    // `seen` is the id of the ledger's decision, or 0, and `standing` says who made it and when.
    [this.id, group, this.name, this.lead, this.object, this.lat, this.lon, this.packedFields] = values;
    [evidence, this.changes, this.pair, this.seen, standing] = values.slice(8);
    [this.kind, this.pattern, this.status, { question: this.question, answers: this.answers }] = shared[group];
    this.evidence = shared[evidence];
    this.standing = shared[standing];
    this.decision = this.standing?.answer ?? "";
    this.plan = plan;
  }

  get fields() {
    return this.packedFields.split("\t");
  }

  get isOpen() {
    return !this.decision && !this.lock;
  }

  get title() {
    return this.name || this.object || `lead ${this.lead}`;
  }

  // A newer plan has taken its place.
  get isReplaced() {
    return this.pair ? this.pair.lapse === "lapsed" : Boolean(this.plan.supersededBy);
  }

  // Why it cannot be decided, or null.
  get lock() {
    if (this.kind === "unmatched") return "There is nothing to decide.";
    if (this.pair?.lapse === "settled") return "Another choice has settled this. Take that one back to choose otherwise.";
    if (this.pair) return this.isReplaced ? "A newer plan no longer asks this." : null;
    if (this.status === "applied" || this.status === "sent") return "It has been sent to NocoDB.";
    if (this.status === "outdated") return "A later decision has overtaken it, so it will not be written. Plan again.";
    return this.isReplaced && this.decision !== REJECTED ? "A newer plan has replaced this one." : null;
  }
}

const leadLink = (lead) => link(facts.leadUrl + Number(lead), `lead ${lead}`);
const objectLink = (object, text = object) => link(`https://www.openstreetmap.org/${object}`, text);
const statusWords = (row) => (row.pair && row.decision ? answerOf(row).label : labelOf("status", row.status));
const command = (words) => `${facts.program} ${words}`;

// What a person must know of a plan before deciding in it.
function planNotices(plan, again) {
  const isTooOld = plan.id && !plan.supersededBy && Date.now() > Date.parse(plan.expiresAt);
  return [
    isTooOld && `Plan ${plan.id} is over ${facts.planDays} days old, so it cannot be written. ${again}; your decisions carry over.`,
    plan.kind === "undo" && `These changes belong to an undo: plan ${plan.id} reverses what plan ${plan.undoes} wrote, as far as you approve.`,
    plan.kind === "cleanup" && "These changes belong to a clean-up. It deletes leads of trades that you no longer want, even if the business is open.",
  ].filter(Boolean);
}

function deleteLimitNotice(plan, accepted) {
  return (
    accepted > plan.deleteLimit &&
    `${number(accepted)} deletes are approved in plan ${plan.id}, and its limit is ${number(plan.deleteLimit)}. ` +
      `\`apply\` refuses the whole plan unless you add \`--allow-deletes ${accepted}\`.`
  );
}

// Shows these sentences under one name, in place of those that had it.
function notify(name, ...texts) {
  const lines = texts.flat().filter(Boolean);
  const old = byId(`${name}-notice`);
  const made = element("div", lines.map((text) => (text instanceof Node ? text : element("p", prose(text)))));
  if (old?.textContent === made.textContent) return;
  old?.remove();
  if (lines.length) byId("notices").append(Object.assign(made, { id: `${name}-notice` }));
}
