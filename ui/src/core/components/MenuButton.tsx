import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";

export interface MenuChoice {
  label: string;
  run: () => void;
  isDisabled?: boolean;
}

interface MenuButtonProps {
  items: MenuChoice[];
  children: ReactNode;
}

export function MenuButton({ items, children }: MenuButtonProps): ReactNode {
  return (
    <MenuTrigger>
      <Button className="button">
        {children} <ChevronDown aria-hidden />
      </Button>
      <Popover className="popover" offset={4}>
        <Menu>
          {items.map(({ label, run, isDisabled }, index) => (
            <MenuItem key={index} className="menu-item" onAction={run} isDisabled={isDisabled}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
