import type { ReactNode } from "react";
import { Button, Tooltip, TooltipTrigger } from "react-aria-components";

interface IconButtonProps {
  label: string;
  onPress: () => void;
  children: ReactNode;
}

export function IconButton({ label, onPress, children }: IconButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={300}>
      <Button className="button icon quiet" aria-label={label} onPress={onPress}>
        {children}
      </Button>
      <Tooltip className="tooltip" offset={4}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
