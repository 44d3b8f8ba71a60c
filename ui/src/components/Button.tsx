import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, Tooltip, TooltipTrigger, type ButtonProps } from "react-aria-components";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  look?: "plain" | "primary" | "quiet" | "danger" | "link";
  icon?: LucideIcon;
  children: ReactNode;
}

/** A pending button keeps the focus and takes no press. The library's own leaves a nameless image in the page. */
export function Button({ look = "plain", icon: Icon, isPending, onPress, children, ...props }: Props): ReactNode {
  return (
    <AriaButton
      {...props}
      className={`button ${look}`}
      aria-disabled={isPending}
      onPress={isPending ? undefined : onPress}
    >
      {isPending ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

export function IconButton({
  label,
  icon: Icon,
  look = "quiet",
  ...props
}: Omit<Props, "children"> & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <TooltipTrigger delay={600}>
      <AriaButton {...props} aria-label={label} className={`button square ${look}`}>
        <Icon />
      </AriaButton>
      <Tooltip className="tooltip" offset={6} placement="bottom">
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
