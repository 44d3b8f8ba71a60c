import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followAgents } from "./api/live";
import { takeDrop } from "./components/attaching";
import { complain } from "./components/toast";
import { App } from "./shell/App";
import { attendDesktop } from "./shell/desktop";
import { loadRest } from "./shell/loading";
import { prepareFirstDrawing } from "./shell/opening";

const REST_AFTER_MILLIS = 600;

followAgents(takeDrop).catch(complain);
attendDesktop().catch(complain);

function draw(): void {
  const root = document.getElementById("root");
  if (root)
    createRoot(root).render(
      <StrictMode>
        <App />
      </StrictMode>,
    );
  setTimeout(() => void loadRest(), REST_AFTER_MILLIS);
}

void prepareFirstDrawing().then(draw);
