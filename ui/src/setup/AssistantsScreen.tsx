import { useQuery } from "@tanstack/react-query";
import { Check as Tick, CircleAlert, Stethoscope } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { Loaded } from "../core/components/States";
import { useOperation } from "../core/queries";
import { checkText } from "../core/wording";
import type { Check } from "../generated/operations";
import { ClientRow } from "./ClientRow";

export function AssistantsScreen(): ReactNode {
  const { t } = useTranslation();
  const [checks, setChecks] = useState(0);
  const list = useOperation("list_clients", {});
  return (
    <Loaded query={list}>
      {({ clients }) => (
        <div className="page narrow">
          <header className="with-control">
            <h1>{t("screens.assistants")}</h1>
            <Button
              className="button"
              onPress={() => {
                setChecks(checks + 1);
                void list.refetch();
              }}
            >
              <Stethoscope aria-hidden /> {t("assistants.check")}
            </Button>
          </header>
          {checks > 0 && <Diagnosis round={checks} />}
          {[true, false].map((found) => {
            const group = clients.filter((client) => client.found === found);
            return (
              (found || group.length > 0) && (
                <section key={String(found)} className="panel">
                  <header>
                    <h2>{t(found ? "assistants.found" : "assistants.others")}</h2>
                  </header>
                  {group.length === 0 && <p className="row">{t("assistants.noneFound")}</p>}
                  {group.map((client) => (
                    <ClientRow key={client.host} state={client} />
                  ))}
                </section>
              )
            );
          })}
        </div>
      )}
    </Loaded>
  );
}

function Diagnosis({ round }: { round: number }): ReactNode {
  const { t } = useTranslation();
  // It starts a server, so a change to the data must not run it again.
  const diagnosis = useQuery({
    queryKey: ["doctor", round],
    queryFn: () => call("run_doctor", {}),
    staleTime: "static",
  });
  return (
    <section className="panel checks" aria-label={t("assistants.check")} aria-live="polite">
      <Loaded query={diagnosis}>
        {({ checks }) => checks.map((check) => <CheckLine key={check.kind} check={check} />)}
      </Loaded>
    </section>
  );
}

function CheckLine({ check }: { check: Check }): ReactNode {
  const { i18n } = useTranslation();
  return (
    <p className={`check ${check.verdict}`}>
      {check.verdict === "ok" ? <Tick aria-hidden /> : <CircleAlert aria-hidden />}
      {checkText(check, i18n)}
    </p>
  );
}
