import {
  Bell,
  Blocks,
  Cpu,
  Gauge,
  GitPullRequest,
  HeartPulse,
  Server,
  SlidersHorizontal,
  Users,
  type LucideIcon,
} from "lucide-react";
import type { SettingsTab } from "../shell/overlay";

export const SETTINGS_ICONS: Record<SettingsTab, LucideIcon> = {
  general: SlidersHorizontal,
  providers: Cpu,
  work: Gauge,
  vps: Users,
  tools: Blocks,
  forges: GitPullRequest,
  agents: Server,
  upkeep: HeartPulse,
  desktop: Bell,
};
