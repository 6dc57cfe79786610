import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import type { Status } from "../generated/operations";

const PHRASE = "ERASE ALL";

export function ClearAll({ status, onCleared }: { status: Status; onCleared: () => void }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [typed, setTyped] = useState<string>();
  const confirm = typed?.trim().toUpperCase() ?? "";
  const erase = async (): Promise<string> => {
    const { bytes_remain } = await call("erase_all_memory", { confirm });
    onCleared();
    return t(bytes_remain ? "clear.pending" : "clear.done");
  };
  return (
    <Row label={t("clear.title")} help={t("clear.help")}>
      <Button className="button warning" onPress={() => setTyped("")}>
        {t("clear.open")}
      </Button>
      {typed !== undefined && (
        <Prompt
          title={t("clear.title")}
          confirmLabel={t("clear.title")}
          isDestructive
          canConfirm={confirm === PHRASE}
          onConfirm={() => run(erase)}
          onClose={() => setTyped(undefined)}
        >
          <p>{t("clear.goes")}</p>
          <ul>
            {(["notebooks", "contexts", "sessions"] as const).map((kind) => (
              <li key={kind}>{t(`clear.${kind}`, { number: status[kind] })}</li>
            ))}
            <li>{t("clear.statistics")}</li>
          </ul>
          <p>{t("clear.stays")}</p>
          <TextField className="field" value={typed} onChange={setTyped} autoComplete="off" autoFocus>
            <Label>{t("clear.type", { phrase: PHRASE })}</Label>
            <Input />
          </TextField>
        </Prompt>
      )}
    </Row>
  );
}
