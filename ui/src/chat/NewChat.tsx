import type { ReactNode } from "react";
import type { Upload } from "../api/generated";

export interface NewChatProps {
  /** The id of the Project in which the Session is created. */
  project?: string;
  onCreated: (id: string) => void;
  /** `workspace` is the folder that is chosen on the page. */
  onCreateItem: (text: string, attachments: Upload[], workspace: string) => void;
}

export function NewChat({ project }: NewChatProps): ReactNode {
  return <div className="chat" data-project={project} />;
}
