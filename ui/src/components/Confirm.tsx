import type { ReactNode } from "react";
import { useIsLive } from "../api/agents";
import { Button } from "./Button";
import { Sheet } from "./Sheet";

interface Props {
  title: string;
  /** The names of the two answers. The focus starts on `no`. */
  yes: string;
  no: string;
  /** The step is the window's own, and needs no Agent. */
  isLocal?: boolean;
  onYes: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before a step that is hard to take back. */
export function Confirm({ title, yes, no, isLocal, onYes, onClose, children }: Props): ReactNode {
  const isLive = useIsLive();
  return (
    <Sheet title={title} size="small" role="alertdialog" onClose={onClose}>
      <div className="sheet-body">{children}</div>
      <div className="sheet-foot">
        <Button autoFocus onPress={onClose}>
          {no}
        </Button>
        <Button
          look="danger"
          isDisabled={!isLocal && !isLive}
          onPress={() => {
            onYes();
            onClose();
          }}
        >
          {yes}
        </Button>
      </div>
    </Sheet>
  );
}
