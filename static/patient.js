/** The axis beside a patient's timeline. */

import { Axis } from "./editor/times/axis.js";

const holder = document.getElementById("patient-timeline");
if (holder) new Axis(holder).show(JSON.parse(document.getElementById("patient-chart")?.textContent ?? ""));
