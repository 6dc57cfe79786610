import type { ReactNode } from "react";
import { Button, Tooltip, TooltipTrigger } from "react-aria-components";

interface IconButtonProps {
  label: string;
  /** The shortcut, as the tooltip shows it. */
  keys?: string;
  isDisabled?: boolean;
  onPress: () => void;
  children: ReactNode;
}

/** A button that shows only an icon, and names itself in a tooltip. */
export function IconButton({ label, keys, isDisabled, onPress, children }: IconButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={300}>
      <Button className="button icon quiet" aria-label={label} isDisabled={isDisabled} onPress={onPress}>
        {children}
      </Button>
      <Tooltip className="tooltip" offset={4}>
        {label} {keys && <kbd>{keys}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
