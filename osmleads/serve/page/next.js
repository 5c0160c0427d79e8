// What comes next: planning again, which the page does, and writing, which only `apply` does.

const PLANNING_MS = 1000;

function nextCard({ steps, regions, skipped }, isWaiting) {
  const step = ({ text, commands, plans, is_warning: isWarning }) =>
    element(
      "div.step",
      element(isWarning ? "p.note" : "p", prose(text)),
      commands.length > 0 && commandBlock(commands.map(command).join("\n")),
      plans.length > 0 && planButton(plans),
    );
  const skip = ({ why, rows }) => element("li", prose(`${number(rows)} because ${why}`));
  const busy = regions.filter((each) => each.is_busy).map((each) => each.region);
  const idle = isWaiting ? "Answer or approve something, and this card says how it gets into NocoDB." : "Nothing waits, and all that was approved has been dealt with.";
  const parts = [
    busy.length > 0 && element("p.note", phrase("Being loaded or planned right now: %s.", busy.join(", "))),
    steps.map(step),
    skipped.length > 0 &&
      element("div.step.skips", element("p", prose("`apply` skipped some approved changes:")), element("ul", skipped.map(skip))),
  ];
  const progress = Object.assign(element("div"), { id: "planning" });
  return regions.length > 0 && card(".next", "What comes next", "", progress, element("div.steps", nodes(parts).length ? parts : element("p.quiet", idle)));
}

function planButton(plans) {
  const start = () => recording(async () => followPlanning(await write("planning", { plans: plans.map(({ region, plan }) => ({ region, plan })) })));
  const regions = [...new Set(plans.map((each) => each.region))];
  return button(".primary.plan", singleClick(start), regions.length === 1 ? phrase("Plan %s again", regions[0]) : `Plan ${number(regions.length)} regions again`);
}

// Shows how far the server is, and reads the home page anew once it has finished.
function followPlanning({ running, queued, failures }) {
  const mine = queue;
  const panel = byId("planning");
  if (!panel) return;
  const bar = running && Object.assign(element("progress"), running.steps ? { max: running.steps, value: running.step } : {}, { ariaLabel: "Progress of the plan" });
  fill(
    panel,
    running && element("div.step", element("p", phrase("Planning %s…", running.region), queued > 0 && ` ${number(queued)} more to come.`), bar),
    running && element("p.quiet", "You can leave this page. An answer to one of the region's questions makes its plan start over."),
    failures.map(({ region, error }) => element("p.note.step", phrase("%s could not be planned. ", region), element("bdi", prose(error)))),
  );
  for (const each of document.querySelectorAll("button.plan")) each.disabled = Boolean(running);
  clearTimeout(followPlanning.timer);
  if (!running) return;
  const look = async () => {
    const state = await read("planning");
    if (mine !== queue) return;
    if (state.running) return followPlanning(state);
    mine.watch = null;
    await route();
    if (!state.failures.length) say("The new plan is ready.");
  };
  mine.watch = look;
  followPlanning.timer = setTimeout(() => quietly(look()), PLANNING_MS);
}
