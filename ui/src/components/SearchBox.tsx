import { Search } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Input, SearchField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useShortcut } from "../shortcuts";

export function SearchBox({ value, onChange }: { value: string; onChange: (words: string) => void }): ReactNode {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  useShortcut(["F"], () => input.current?.focus());
  return (
    <SearchField className="search" aria-label={t("contexts.search")} value={value} onChange={onChange}>
      <Search aria-hidden />
      <Input ref={input} placeholder={t("contexts.search")} />
    </SearchField>
  );
}
