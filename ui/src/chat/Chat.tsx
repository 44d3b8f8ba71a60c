import type { ReactNode } from "react";
import type { SessionView, Upload } from "../api/generated";

export interface ChatProps {
  session: SessionView;
  /** A message to scroll to and mark. */
  at?: number;
  onCreateItem: (text: string, attachments: Upload[]) => void;
  onOpenFile: (path: string) => void;
}

export function Chat({ session }: ChatProps): ReactNode {
  return <div className="chat" data-session={session.id} />;
}
