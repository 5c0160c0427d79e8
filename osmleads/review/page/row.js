// An action or a candidate, as page_rows.py packs it.

const facts = JSON.parse(byId("facts").textContent);

const ACCEPTED = "accept";
const REJECTED = "reject";
const RECORDED = { undecided: "", rejected: REJECTED, undone: REJECTED };

class Row {
  constructor(values, shared, plan) {
    const standing = shared[values[2]];
    this.id = values[0];
    this.seal = values[1];
    this.kind = standing[0];
    this.pattern = standing[1];
    this.status = standing[2];
    this.answers = standing[3];
    this.name = values[3];
    this.lead = values[4];
    this.object = values[5];
    this.lat = values[6];
    this.lon = values[7];
    this.packedFields = values[8];
    this.evidence = shared[values[9]];
    this.changes = values[10] || null;
    this.pair = values[11] || null;
    this.plan = plan;
    // The id of the ledger's decision, or 0, and who made it, when, and in which page.
    this.seen = values[12];
    this.standing = shared[values[13]];
    this.recorded = this.standing?.answer ?? RECORDED[this.status] ?? ACCEPTED;
    // What report.html holds until it is downloaded. The ledger's own decision stands where there is none.
    this.choice = "";
    // The decision that stood when the choice was made. It is the only one that the choice may overturn.
    this.seenAtChoice = 0;
    this.searched = null;
  }

  get fields() {
    return this.packedFields.split("\t");
  }

  get decision() {
    return this.choice || this.recorded;
  }

  get isOpen() {
    return !this.decision && !this.lock;
  }

  get title() {
    return this.name || this.object || `lead ${this.lead}`;
  }

  // Why it cannot be decided, or null.
  get lock() {
    if (this.kind === "unmatched") return "There is nothing to decide.";
    if (this.id === null) return "A report cannot be decided.";
    if (this.pair) return this.pair.lapse;
    if (this.status === "applied" || this.status === "sent") return "It has been sent to NocoDB.";
    const isClosed = this.plan.supersededBy && this.recorded !== REJECTED;
    return isClosed ? `Plan ${this.plan.supersededBy} supersedes this plan.` : null;
  }
}

const leadLink = (lead) => link(facts.leadUrl + Number(lead), `lead ${lead}`);
const objectLink = (object) => link(`https://www.openstreetmap.org/${object}`, object);
const command = (words) => `${facts.program} ${words}`;

// What a person must know of a plan before deciding in it.
function planNotices(plan) {
  const again = `\`${command(plan.again)}\``;
  const isTooOld = plan.id && Date.now() > Date.parse(plan.expiresAt);
  return [
    !plan.id && `Report only: nothing was recorded, and nothing here can be decided. ${again} makes a plan.`,
    plan.supersededBy &&
      `This plan is superseded by plan ${plan.supersededBy}: decide that plan's actions. ` +
        "Here you can only take a rejection back.",
    isTooOld &&
      !plan.supersededBy &&
      `Plan ${plan.id} is over ${facts.planDays} days old, so \`apply\` refuses it. Run ${again}; your decisions carry over.`,
    plan.kind === "undo" &&
      `Plan ${plan.id} undoes plan ${plan.undoes}: it deletes what that created, restores what it deleted, and ` +
        `writes the old values back. Nothing changes until you accept its actions and run \`${command(`apply ${plan.id}`)}\`.`,
    plan.kind === "cleanup" &&
      "A clean-up deletes leads whose objects are still in OSM, because the profile no longer wants them. " +
        "Live businesses that it never covered are in it only if it was planned with `--include-uncovered`.",
  ].filter(Boolean);
}

function deleteLimitNotice(plan, accepted) {
  return (
    accepted > plan.deleteLimit &&
    `${number(accepted)} deletes are accepted in plan ${plan.id}, and its limit is ${number(plan.deleteLimit)}. ` +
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
