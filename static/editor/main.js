/** The editor: the page brings the text and the first state, and each part draws itself from the workspace. */

import { listNotesAndPins } from "./actions/notes.js";
import { setUpSubmit } from "./actions/submit.js";
import { byId, focusText } from "./dom.js";
import { showActionBar } from "./frame/action-bar.js";
import { showNotices } from "./frame/notices.js";
import { offerHint, setUpSidePanel } from "./frame/side-panel.js";
import { setUpToolbar } from "./frame/toolbar.js";
import { GraphPane } from "./graph/graph-pane.js";
import { setUpDragAndDrop } from "./input/drag-and-drop.js";
import { guardGestures } from "./input/gestures.js";
import { setUpKeyboard } from "./input/keyboard.js";
import { setUpPointer } from "./input/pointer.js";
import { setUpPropose } from "./review/propose.js";
import { Review } from "./review/review.js";
import { Annotation } from "./state/annotation.js";
import { Server } from "./state/server.js";
import { Workspace } from "./state/workspace.js";
import { TextPane } from "./text/text-pane.js";
import { Timeline } from "./times/timeline.js";
import { setUpTimes } from "./times/times.js";

const { settings, text, state } = JSON.parse(byId("editor-data").textContent ?? "");
const workspace = new Workspace(settings, new Server(settings), new Annotation(text, state), {
  store: () => localStorage,
  tabStore: () => sessionStorage,
  pause: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
});
if (settings.may_edit) workspace.outbox.resume();
addEventListener("storage", ({ key, newValue }) => key && !newValue && workspace.outbox.settledElsewhere(key));
guardGestures();
document.body.dataset.direction = text.direction;

const review = new Review(workspace);
setUpPropose(workspace);
setUpTimes(workspace);
showNotices(workspace);
showActionBar(workspace);
setUpToolbar(workspace);
const [textPane, graphPane, timeline] = [new TextPane(workspace), new GraphPane(workspace), new Timeline(workspace)];
setUpSidePanel(workspace);
listNotesAndPins(workspace);
offerHint(workspace);
setUpPointer(workspace, { text: textPane, graph: graphPane, timeline });
setUpKeyboard(workspace, review);
setUpDragAndDrop(workspace, graphPane);
setUpSubmit(workspace);

document.addEventListener("visibilitychange", () => document.hidden || void workspace.refresh());
workspace.set({});
focusText();
