// Letting assistants such as claude.ai and ChatGPT in, and shutting them out.

import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, type OutputOf } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { joinFacts, relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import { failureText } from "../core/wording";
import type { GrantCard } from "../generated/operations";

export function WebAssistants(): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const [pairing, setPairing] = useState<OutputOf<"start_pairing">>();
  const [isSettingUp, setIsSettingUp] = useState(false);
  const list = useOperation("list_grants", {});
  const pair = async (): Promise<undefined> => {
    setPairing(await call("start_pairing", {}));
  };
  const closePairing = (): void => setPairing(undefined);
  return (
    <section className="panel" aria-label={t("web.title")}>
      <header>
        <h2>{t("web.title")}</h2>
      </header>
      <Row label={t("web.connect")} help={t("web.connectHelp")}>
        <div className="actions">
          <Button className="button" onPress={() => setIsSettingUp(true)}>
            {t("web.server")}
          </Button>
          <Button className="button" onPress={() => run(pair)}>
            {t("web.pair")}
          </Button>
        </div>
      </Row>
      {list.isError && <p className="row check failed">{failureText(list.error, i18n)}</p>}
      {list.data?.grants.map((grant) => (
        <GrantRow key={grant.id} grant={grant} />
      ))}
      {isSettingUp && <ServerPrompt onClose={() => setIsSettingUp(false)} />}
      {pairing && (
        <Prompt
          title={t("web.code")}
          confirmLabel={t("prepare.close")}
          isNotice
          onConfirm={closePairing}
          onClose={closePairing}
        >
          <code className="pairing-code">{pairing.code}</code>
          <p>{pairing.summary}</p>
        </Prompt>
      )}
    </section>
  );
}

function GrantRow({ grant: { id, client, host, rights, refreshed } }: { grant: GrantCard }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const revoke = async (): Promise<string> => (await call("revoke_grants", { id })).summary;
  const help = joinFacts([
    host,
    rights.scopes.map((scope) => t(`web.${scope}`)).join(", "),
    rights.notebooks.length > 0 && t("web.only", { notebooks: rights.notebooks.join(", ") }),
    relativeTime(refreshed, i18n.language),
  ]);
  return (
    <Row label={client} help={help}>
      <Button className="button" onPress={() => run(revoke)}>
        {t("web.revoke")}
      </Button>
    </Row>
  );
}

/** Runs the server as the user's service, checks its public address, or stops it. */
function ServerPrompt({ onClose }: { onClose: () => void }): ReactNode {
  const { t, i18n } = useTranslation();
  const toast = useToast();
  const [url, setUrl] = useState("");
  const [status, setStatus] = useState<string>();
  const install = async (): Promise<void> =>
    toast({ text: (await call("install_service", { public_url: url })).summary });
  const report = (outcome: Promise<{ summary: string }>): void => {
    setStatus(t("common.loading"));
    outcome.then(
      ({ summary }) => setStatus(summary),
      (error: unknown) => setStatus(failureText(error, i18n)),
    );
  };
  return (
    <SavingPrompt
      title={t("web.serverTitle")}
      confirmLabel={t("web.start")}
      canSave={url.trim() !== ""}
      save={install}
      onClose={onClose}
    >
      <p>{t("web.serverBody")}</p>
      <TextBox label={t("web.url")} hint="https://memory.example.com" value={url} onChange={setUrl} autoFocus />
      <div className="chips">
        <Button
          className="button"
          isDisabled={url.trim() === ""}
          onPress={() => report(call("check_public_url", { url }))}
        >
          {t("web.check")}
        </Button>
        <Button className="button" onPress={() => report(call("uninstall_service", {}))}>
          {t("web.stop")}
        </Button>
      </div>
      {status && <p role="status">{status}</p>}
    </SavingPrompt>
  );
}
