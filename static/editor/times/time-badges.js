/** Each segment's time beside it, in the text and on its node. */

import { byId, closest } from "../dom.js";
import { classNames } from "../state/css-classes.js";
import { typeTime } from "./time-dialog.js";
import { describeContradiction } from "./time-warnings.js";

/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function showTimeBadges(workspace) {
  workspace.decorations.badges.push(() => {
    const { state, starts } = workspace.annotation;
    const { times, pins } = state;
    if (!times) return () => null;
    const stated = new Set(pins.times?.map(([start]) => start));
    const conflicts = new Map(times.contradictions.flatMap((pair) => pair.map((index) => [index, pair])));
    return (index) => {
      const [time, central, conflict] = [times.segments[index], index === times.central, conflicts.get(index)];
      if (!time) return null;
      const pinned = stated.has(starts[index]) || (!time.time && pins.central === starts[index]);
      return {
        text: time.words || "central event",
        className: classNames({ time: true, central, "has-date": central && time.words, stated: pinned, contradicted: conflict }),
        title: conflict ? describeContradiction(times, conflict) : time.in_full,
      };
    };
  });
  workspace.decorations.classes.push(() => {
    const contradicted = new Set(workspace.annotation.state.times?.contradictions.flat());
    return (index) => (contradicted.has(index) ? "contradicted" : "");
  });
  byId("panes").addEventListener(
    "click",
    ({ target }) => {
      const row = closest(target, ".badges .time") && closest(target, ".segment");
      if (row && workspace.editable && !workspace.mode) {
        typeTime(workspace, workspace.annotation.segmentAt(Number(row.dataset.start)));
      }
    },
    { capture: true },
  );
}
