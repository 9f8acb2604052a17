/** The editor: the page brings the text and the first state, and each part draws itself from the workspace. */

import { showActionBar } from "./action-bar.js";
import { Annotation } from "./annotation.js";
import { allowDragging } from "./dragging.js";
import { byId, focusText } from "./elements.js";
import { allowFinishing } from "./finishing.js";
import { GraphPane } from "./graph-pane.js";
import { followKeys } from "./keyboard.js";
import { listNotesAndPins } from "./notes.js";
import { showNotices } from "./notices.js";
import { followPointer } from "./pointing.js";
import { Review } from "./review.js";
import { Server } from "./server.js";
import { offerHint, setUpSidePanel } from "./side-panel.js";
import { TextPane } from "./text-pane.js";
import { Timeline } from "./timeline.js";
import { setUpToolbar } from "./toolbar.js";
import { Workspace } from "./workspace.js";

const { settings, text, state } = JSON.parse(byId("editor-data").textContent ?? "");
const workspace = new Workspace(settings, new Server(settings), new Annotation(text, state));
if (settings.may_edit) workspace.outbox.resume();

const review = new Review(workspace);
showNotices(workspace);
showActionBar(workspace);
setUpToolbar(workspace);
const [textPane, graphPane, timeline] = [new TextPane(workspace), new GraphPane(workspace), new Timeline(workspace)];
setUpSidePanel(workspace);
listNotesAndPins(workspace);
offerHint(workspace);
followPointer(workspace, { text: textPane, others: [graphPane, timeline] });
followKeys(workspace, review);
allowDragging(workspace);
allowFinishing(workspace);

document.addEventListener("visibilitychange", () => document.hidden || void workspace.catchUp());
workspace.set({});
focusText();
