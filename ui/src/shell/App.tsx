import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useState, type ReactNode } from "react";
import { Button, I18nProvider } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { onFileDrop } from "../backend";
import { useChangeSettings, useOpenHistory } from "../core/actions";
import { Kitten } from "../core/components/Kitten";
import { Recoverable } from "../core/components/States";
import { SCREENS, type Go, type Prepare, type Screen } from "../core/navigation";
import { useDesktop, useOperation } from "../core/queries";
import { keysFor, useShortcut } from "../core/shortcuts";
import type { Source } from "../generated/operations";
import { PrepareScreen } from "../handoff/PrepareScreen";
import { MemoryScreen } from "../notes/MemoryScreen";
import { OverviewScreen } from "../overview/OverviewScreen";
import { LimitBanner } from "../sessions/LimitBanner";
import { SessionsScreen } from "../sessions/SessionsScreen";
import { SettingsScreen } from "../settings/SettingsScreen";
import { AssistantsScreen } from "../setup/AssistantsScreen";
import { SnapshotsScreen } from "../snapshots/SnapshotsScreen";
import { Palette } from "./Palette";

const SCREEN_KEYS = SCREENS.map((_, index) => String(index + 1));
/** The window keeps its own note of the language, for when the database cannot be read. */
const LANGUAGE_KEY = "language";

export function App(): ReactNode {
  const { t, i18n } = useTranslation();
  const [place, setPlace] = useState<{ screen: Screen; id?: string }>({ screen: "overview" });
  const [history, setHistory] = useState<Source>();
  const [isFinding, setIsFinding] = useState(false);
  const settings = useOperation("get_settings", {});
  const desktop = useDesktop();
  const changeSettings = useChangeSettings();

  const storedChoice = settings.data?.language;
  useEffect(() => storedChoice && localStorage.setItem(LANGUAGE_KEY, storedChoice), [storedChoice]);
  const chosen = storedChoice ?? localStorage.getItem(LANGUAGE_KEY) ?? "system";
  const language = chosen === "system" ? (desktop?.system_language ?? "en") : chosen;
  const theme = settings.data?.theme ?? "system";
  useLayoutEffect(() => {
    void i18n.changeLanguage(language);
    document.documentElement.lang = language === "zh" ? "zh-CN" : language;
    document.documentElement.dataset.theme = theme;
  }, [i18n, language, theme]);

  const go: Go = (screen, id) => setPlace({ screen, id });
  const prepare: Prepare = (source) => {
    setHistory(source);
    go("prepare");
  };
  useShortcut(SCREEN_KEYS, (key) => go(SCREENS[SCREEN_KEYS.indexOf(key)]?.[0] ?? "overview"));
  useShortcut([","], () => go("settings"));
  useShortcut(["O"], useOpenHistory(prepare));
  useShortcut(["K"], () => setIsFinding(true));
  const onDrop = useEffectEvent((file: string) => prepare({ file }));
  useEffect(() => onFileDrop((file) => onDrop(file)), []);

  if (!desktop || settings.isPending) return null;
  const mayRead = settings.data?.read_transcripts === true;
  const isPaused = settings.data?.enabled === false;
  return (
    <I18nProvider locale={language}>
      <nav className="sidebar" aria-label={t("app.navigation")}>
        <div className="brand">
          <Kitten mood={settings.isError ? "alert" : isPaused ? "asleep" : "awake"} size={36} />
          <strong>{t("app.title")}</strong>
        </div>
        {SCREENS.map(([screen, Icon]) => (
          <Button
            key={screen}
            className="nav-item"
            aria-current={place.screen === screen && "page"}
            onPress={() => go(screen)}
          >
            <Icon aria-hidden /> <span>{t(`screens.${screen}`)}</span>
          </Button>
        ))}
        <Button className="nav-item find" onPress={() => setIsFinding(true)}>
          <Search aria-hidden /> <span>{t("palette.open")}</span> <kbd>{keysFor("K")}</kbd>
        </Button>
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
        <LimitBanner mayRead={mayRead} isHidden={isPaused || (place.screen === "sessions" && mayRead)} />
        <Recoverable key={place.screen}>
          {place.screen === "overview" && <OverviewScreen go={go} prepare={prepare} />}
          {place.screen === "sessions" && <SessionsScreen selectedId={place.id} go={go} />}
          {place.screen === "contexts" && <SnapshotsScreen selectedId={place.id} go={go} />}
          {place.screen === "prepare" && <PrepareScreen source={history} prepare={prepare} />}
          {place.screen === "memory" && <MemoryScreen selectedName={place.id} go={go} prepare={prepare} />}
          {place.screen === "assistants" && <AssistantsScreen />}
          {place.screen === "settings" && <SettingsScreen onCleared={() => setHistory(undefined)} />}
        </Recoverable>
      </main>
      {isFinding && <Palette go={go} prepare={prepare} onClose={() => setIsFinding(false)} />}
    </I18nProvider>
  );
}
