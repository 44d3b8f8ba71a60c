import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followAgents } from "./api/live";
import { takeDrop } from "./components/attaching";
import { complain } from "./components/feedback";
import { App } from "./shell/App";
import { attendDesktop } from "./shell/desktop";

followAgents(takeDrop).catch(complain);
attendDesktop().catch(complain);

const root = document.getElementById("root");
if (root)
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
