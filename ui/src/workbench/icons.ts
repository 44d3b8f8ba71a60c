import { Files, GitBranch, SquareTerminal } from "lucide-react";

export const BENCH_ICONS = { files: Files, git: GitBranch, terminal: SquareTerminal };
