import { X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useText } from "../i18n";
import { useOverlay } from "../shell/overlay";
import { IconButton } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  size?: "small" | "large";
  role?: "dialog" | "alertdialog";
  children: ReactNode;
}

/** A dialog, open for as long as it is rendered. Its children are a `sheet-body` and perhaps a `sheet-foot`. */
export function Sheet({ title, onClose, size = "large", role, children }: Props): ReactNode {
  const t = useText();
  // It was in sight already, over another Agent's page.
  const [isCarried] = useState(() => useOverlay.getState().overlay === useOverlay.getState().carried);
  return (
    <ModalOverlay className={isCarried ? "scrim still" : "scrim"} isOpen isDismissable onOpenChange={onClose}>
      <Modal className={`sheet ${size}`}>
        <Dialog role={role}>
          <div className="sheet-head">
            <Heading slot="title" className="clip" dir="auto">
              {title}
            </Heading>
            <IconButton label={t.common.close} icon={X} onPress={onClose} />
          </div>
          {children}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
