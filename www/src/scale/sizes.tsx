import type { ComponentMap } from "podplan";
import { formatSize } from "../ui/words.tsx";
import { Field } from "./field.tsx";
import type { Scaler } from "./scaler.ts";

interface SizesProps {
  component: ComponentMap;
  before: ComponentMap | undefined;
  scaler: Scaler | undefined;
}

const shown = (quantity: string | null | undefined) => (quantity !== "0" && formatSize(quantity ?? null)) || "–";

/** What each pod of a component asks for, before and after the change, with the means to type the latter. */
export function Sizes({ component, before = component, scaler }: SizesProps) {
  const resource = (label: string, name: "cpu" | "memory") => ({
    label,
    from: shown(before[name]),
    to: shown(component[name]),
    set: (amount: string) => scaler?.setResource(component, name, amount),
  });
  const disks = component.storage.map(({ name, size }) => ({
    label: component.storage.length > 1 ? `Disk ${name}` : "Disk",
    from: shown(before.storage.find((claim) => claim.name === name)?.size),
    to: shown(size),
    set: (amount: string) => scaler?.setStorage(component, name, amount),
  }));
  return (
    <div class="sizes" role="group" aria-label={`Each pod of ${component.name}`}>
      <span class="muted">Spec</span>
      {[resource("CPU", "cpu"), resource("Memory", "memory"), ...disks].map(({ label, from, to, set }) => (
        <div key={label} class="stepper">
          <span class="muted">{label}</span>
          {from !== to && <span class="before">{from} →</span>}
          <span class="stepper-control" data-changed={from !== to || undefined}>
            <Field label={`${label} of ${component.name}`} value={to} onCommit={scaler && set} />
          </span>
        </div>
      ))}
    </div>
  );
}
