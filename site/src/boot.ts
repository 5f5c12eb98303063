// Starts the engine while the page's own, far larger script is still on its way.

import { Thread } from "./engine/thread";

window.earlyThread = new Thread(ENGINE_PATH);
