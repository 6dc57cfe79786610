import { FileText, LayoutDashboard, MessagesSquare, Plug, Settings2 } from "lucide-react";
import { useLayoutEffect, useState, type ReactNode } from "react";
import { Button, I18nProvider } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "./actions";
import { Kitten } from "./components/Kitten";
import { LimitBanner } from "./components/LimitBanner";
import type { Screen } from "./navigation";
import { useDesktop, useOperation } from "./queries";
import { Assistants } from "./screens/Assistants";
import { Contexts } from "./screens/Contexts";
import { Overview } from "./screens/Overview";
import { Sessions } from "./screens/Sessions";
import { Settings } from "./screens/Settings";

const SCREENS = [
  ["overview", LayoutDashboard],
  ["sessions", MessagesSquare],
  ["contexts", FileText],
  ["assistants", Plug],
  ["settings", Settings2],
] as const;

export function App(): ReactNode {
  const { t, i18n } = useTranslation();
  const [place, setPlace] = useState<{ screen: Screen; id?: string }>({ screen: "overview" });
  const settings = useOperation("get_settings", {});
  const desktop = useDesktop();
  const changeSettings = useChangeSettings();

  const chosen = settings.data?.language ?? "system";
  const language = chosen === "system" ? (desktop?.system_language ?? "en") : chosen;
  const theme = settings.data?.theme ?? "system";
  useLayoutEffect(() => {
    void i18n.changeLanguage(language);
    document.documentElement.lang = language === "zh" ? "zh-CN" : language;
    document.documentElement.dataset.theme = theme;
  }, [i18n, language, theme]);

  if (!desktop || settings.isPending) return null;
  const isPaused = settings.data?.enabled === false;
  const go = (screen: Screen, id?: string): void => setPlace({ screen, id });
  return (
    <I18nProvider locale={language}>
      <nav className="sidebar" aria-label={t("app.navigation")}>
        <div className="brand">
          <Kitten mood={settings.isError ? "alert" : isPaused ? "asleep" : "awake"} size={40} />
          <strong>{t("app.title")}</strong>
        </div>
        {SCREENS.map(([screen, Icon]) => (
          <Button
            key={screen}
            className="nav-item"
            aria-current={place.screen === screen && "page"}
            onPress={() => go(screen)}
          >
            <Icon aria-hidden /> {t(`screens.${screen}`)}
          </Button>
        ))}
      </nav>
      <main>
        {isPaused && (
          <div className="banner" role="status">
            {t("app.pausedNotice")}
            <Button className="button" onPress={() => changeSettings({ enabled: true })}>
              {t("app.resume")}
            </Button>
          </div>
        )}
        {!isPaused && <LimitBanner mayRead={settings.data?.read_transcripts === true} />}
        {place.screen === "overview" && <Overview go={go} />}
        {place.screen === "sessions" && <Sessions selectedId={place.id} go={go} />}
        {place.screen === "contexts" && <Contexts selectedId={place.id} go={go} />}
        {place.screen === "assistants" && <Assistants />}
        {place.screen === "settings" && <Settings />}
      </main>
    </I18nProvider>
  );
}
