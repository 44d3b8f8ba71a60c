import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";

/** Its children are rendered only while it is open, so what they fetch is fetched on demand. */
export function Fold({
  summary,
  startsOpen = false,
  onToggle,
  children,
}: {
  summary: ReactNode;
  startsOpen?: boolean;
  onToggle?: (isOpen: boolean) => void;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const toggle = (): void => {
    setOpen(!isOpen);
    onToggle?.(!isOpen);
  };
  return (
    <div className="fold">
      <Button className="fold-head" aria-expanded={isOpen} onPress={toggle}>
        <ChevronRight className="chevron" />
        {summary}
      </Button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}
