// An action or a candidate, as page_rows.py packs it.

const facts = JSON.parse(byId("facts").textContent);

const ACCEPTED = "accept";
const REJECTED = "reject";

class Row {
  constructor(values, shared, plan) {
    let group, evidence, standing;
    // `seen` is the id of the ledger's decision, or 0, and `standing` says who made it and when.
    [this.id, group, this.name, this.lead, this.object, this.lat, this.lon, this.packedFields] = values;
    [evidence, this.changes, this.pair, this.seen, standing] = values.slice(8);
    [this.kind, this.pattern, this.status, this.answers] = shared[group];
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

  // Why it cannot be decided, or null.
  get lock() {
    if (this.kind === "unmatched") return "There is nothing to decide.";
    if (this.pair) return this.pair.lapse;
    if (this.status === "applied" || this.status === "sent") return "It has been sent to NocoDB.";
    if (this.status === "outdated") return `A later decision has outdated it. Run \`${command(this.plan.again)}\`.`;
    const isClosed = this.plan.supersededBy && this.decision !== REJECTED;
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
    !plan.id && `Report only: nothing was recorded. ${again} makes a plan.`,
    plan.supersededBy &&
      `This plan is superseded by plan ${plan.supersededBy}: decide that plan's actions. ` +
        "In this one, a rejection can still be taken back.",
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
