import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { Button, I18nProvider } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { onFileDrop } from "../backend";
import { useChangeSettings } from "../core/actions";
import type { Mood } from "../core/components/Kitten";
import { Recoverable } from "../core/components/States";
import { SCREENS, type Go, type Prepare, type Screen } from "../core/navigation";
import { useDesktop, useOperation } from "../core/queries";
import { useShortcut } from "../core/shortcuts";
import type { Settings, Source } from "../generated/operations";
import { useOpenHistory } from "../handoff/actions";
import { PrepareScreen } from "../handoff/PrepareScreen";
import { MemoryScreen } from "../notes/MemoryScreen";
import { OverviewScreen } from "../overview/OverviewScreen";
import { LimitBanner } from "../sessions/LimitBanner";
import { SessionsScreen } from "../sessions/SessionsScreen";
import { SettingsScreen } from "../settings/SettingsScreen";
import { AssistantsScreen } from "../setup/AssistantsScreen";
import { SnapshotsScreen } from "../snapshots/SnapshotsScreen";
import { useAppearance } from "./appearance";
import { Palette } from "./Palette";
import { Sidebar } from "./Sidebar";

/** Ctrl with a digit shows the screen at that place in the sidebar. */
const SCREEN_KEYS = SCREENS.map((_, index) => String(index + 1));

/** The screen on show, and the item that is selected on it. */
interface Place {
  screen: Screen;
  id?: string;
  words?: string;
}

/** The whole window: the sidebar, the banners, and one screen. */
export function App(): ReactNode {
  const [place, setPlace] = useState<Place>({ screen: "overview" });
  const [history, setHistory] = useState<Source>();
  const [isFinding, setIsFinding] = useState(false);
  const settings = useOperation("get_settings", {});
  const desktop = useDesktop();
  const language = useAppearance(settings.data, desktop);

  const go: Go = (screen, id, words) => setPlace({ screen, id, words });
  const prepare: Prepare = (source) => {
    setHistory(source);
    go("prepare");
  };
  const openHistory = useOpenHistory(prepare);
  useShortcut(SCREEN_KEYS, (key) => go(SCREENS[SCREEN_KEYS.indexOf(key)]?.screen ?? "overview"));
  useShortcut([","], () => go("settings"));
  useShortcut(["O"], openHistory);
  useShortcut(["K"], () => setIsFinding(true));
  const onDrop = useEffectEvent((file: string) => prepare({ file }));
  useEffect(() => onFileDrop((file) => onDrop(file)), []);

  // Nothing is drawn until the language and the theme are known, so that neither flashes.
  if (!desktop || settings.isPending) return null;
  const mayRead = settings.data?.read_transcripts === true;
  const isPaused = settings.data?.enabled === false;
  const showsHandoffs = place.screen === "sessions" && mayRead;
  return (
    <I18nProvider locale={language}>
      <Sidebar current={place.screen} mood={moodOf(settings)} go={go} onFind={() => setIsFinding(true)} />
      <main>
        {isPaused && <PausedBanner />}
        <LimitBanner mayRead={mayRead} isHidden={isPaused || showsHandoffs} />
        <Recoverable key={place.screen}>
          {place.screen === "overview" && <OverviewScreen go={go} prepare={prepare} />}
          {place.screen === "sessions" && (
            <SessionsScreen key={place.words ?? ""} selectedId={place.id} searchedFor={place.words} go={go} />
          )}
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

function moodOf(settings: UseQueryResult<Settings>): Mood {
  if (settings.isError) return "alert";
  return settings.data?.enabled === false ? "asleep" : "awake";
}

function PausedBanner(): ReactNode {
  const { t } = useTranslation();
  const changeSettings = useChangeSettings();
  return (
    <div className="banner" role="status">
      {t("app.pausedNotice")}
      <Button className="button" onPress={() => changeSettings({ enabled: true })}>
        {t("app.resume")}
      </Button>
    </div>
  );
}
