// The one short message at the foot of the window, which says how an action went.

import { Check, CircleAlert, LoaderCircle, X } from "lucide-react";
import { createContext, useContext, useEffect, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";

const MIN_SHOWN_MS = 4000;
/** A longer text stays for as long as it takes to read. */
const MS_PER_CHAR = 90;

interface Toast {
  text: string;
  /** A failure stays until it is dismissed. */
  isFailure?: boolean;
  /** It stays until the next one. */
  isWorking?: boolean;
  action?: { label: string; run: () => void };
}

/** Shows a toast in place of the last one, or with nothing only takes that away. */
type Show = (toast: Toast | undefined) => void;

const ShowToast = createContext<Show>(() => undefined);

export function useToast(): Show {
  return useContext(ShowToast);
}

export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  const { t } = useTranslation();
  const [toast, setToast] = useState<Toast>();
  useEffect(() => {
    if (!toast || toast.isFailure || toast.isWorking) return;
    const shownMs = Math.max(MIN_SHOWN_MS, toast.text.length * MS_PER_CHAR);
    const timer = setTimeout(() => setToast(undefined), shownMs);
    return () => clearTimeout(timer);
  }, [toast]);
  const act = ({ action }: Toast): void => {
    setToast(undefined);
    action?.run();
  };

  return (
    <ShowToast value={setToast}>
      {children}
      {/* The mark keeps a toast within reach while a dialog is open. */}
      <div className="toasts" role="status" data-react-aria-top-layer>
        {toast && (
          <div className="toast">
            <ToastIcon toast={toast} />
            <span>{toast.text}</span>
            {toast.action && (
              <Button className="button" onPress={() => act(toast)}>
                {toast.action.label}
              </Button>
            )}
            {toast.isFailure && (
              <Button
                className="button icon quiet"
                aria-label={t("common.dismiss")}
                onPress={() => setToast(undefined)}
              >
                <X aria-hidden />
              </Button>
            )}
          </div>
        )}
      </div>
    </ShowToast>
  );
}

function ToastIcon({ toast }: { toast: Toast }): ReactNode {
  if (toast.isFailure) return <CircleAlert aria-hidden />;
  if (toast.isWorking) return <LoaderCircle className="spins" aria-hidden />;
  return <Check aria-hidden />;
}
