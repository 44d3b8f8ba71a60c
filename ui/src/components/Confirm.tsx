import type { ReactNode } from "react";
import { Button } from "./Button";
import { Sheet } from "./Sheet";

interface Props {
  title: string;
  /** The names of the two answers. The focus starts on `no`. */
  yes: string;
  no: string;
  onYes: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before a step that is hard to take back. */
export function Confirm({ title, yes, no, onYes, onClose, children }: Props): ReactNode {
  return (
    <Sheet title={title} size="small" role="alertdialog" onClose={onClose}>
      <div className="sheet-body">{children}</div>
      <div className="sheet-foot">
        <Button autoFocus onPress={onClose}>
          {no}
        </Button>
        <Button
          look="danger"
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
