import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Kitten, type Mood } from "../core/components/Kitten";
import { SCREENS, type Go, type Screen } from "../core/navigation";
import { keysFor } from "../core/shortcuts";
import { BackgroundWork } from "./BackgroundWork";

interface SidebarProps {
  current: Screen;
  mood: Mood;
  go: Go;
  onFind: () => void;
}

export function Sidebar({ current, mood, go, onFind }: SidebarProps): ReactNode {
  const { t } = useTranslation();
  return (
    <nav className="sidebar" aria-label={t("app.navigation")}>
      <div className="brand">
        <Kitten mood={mood} size={36} />
        <strong>{t("app.title")}</strong>
      </div>
      {SCREENS.map(({ screen, Icon }) => (
        <Button
          key={screen}
          className="nav-item"
          aria-current={current === screen && "page"}
          onPress={() => go(screen)}
        >
          <Icon aria-hidden /> <span>{t(`screens.${screen}`)}</span>
        </Button>
      ))}
      <footer>
        <BackgroundWork />
        <Button className="nav-item" onPress={onFind}>
          <Search aria-hidden /> <span>{t("palette.open")}</span> <kbd>{keysFor("K")}</kbd>
        </Button>
      </footer>
    </nav>
  );
}
