import type { ReactNode } from "react";
import { Button, Tooltip, TooltipTrigger } from "react-aria-components";

interface IconButtonProps {
  label: string;
  keys?: string;
  onPress: () => void;
  children: ReactNode;
}

export function IconButton({ label, keys, onPress, children }: IconButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={300}>
      <Button className="button icon quiet" aria-label={label} onPress={onPress}>
        {children}
      </Button>
      <Tooltip className="tooltip" offset={4}>
        {label} {keys && <kbd>{keys}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
