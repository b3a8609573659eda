import type { ComponentMap, ComponentPlan } from "podplan";
import { sizeOf } from "../scale/choices.ts";
import { Sizes } from "../scale/sizes.tsx";
import { Stepper } from "../scale/stepper.tsx";
import { Icon } from "../ui/icon.tsx";
import { Changes } from "./changes.tsx";
import { Inspector } from "./inspector.tsx";
import { ServingStrip } from "./serving.tsx";
import { Shards } from "./shards.tsx";
import { FATE_ICONS } from "./tile.tsx";
import type { MapView } from "./view.ts";
import { Workload } from "./workload.tsx";

/** A component or a sharding: its counts before and after, and its pods. */
export function ComponentCard({
  component,
  previous,
  planned,
  view,
}: {
  component: ComponentMap;
  previous: ComponentMap | undefined;
  planned: ComponentPlan | undefined;
  view: MapView;
}) {
  const { name, fate, workloads, serving } = component;
  const counts = planned?.after ?? component.counts;
  const before = planned?.before ?? counts;
  const kind = counts.shards === undefined ? "Component" : "Sharding";
  const scaler = fate === "kept" ? view.scaler : undefined;

  const templateStepper = (template: string, label?: string) => (
    <Stepper
      key={template}
      label={label}
      subject={`replicas of template ${template} of ${name}`}
      before={sizeOf(before, template)}
      after={sizeOf(counts, template)}
      onChange={scaler && ((size) => scaler.setTemplate(component, template, size))}
    />
  );

  return (
    <section class="component" aria-label={`${kind} ${name}`}>
      <div class="component-head">
        <h3>
          <span class="name">{name}</span> <span class="muted">{kind.toLowerCase()}</span>
        </h3>
        {fate !== "kept" && (
          <span class={`badge fate-${fate}`}>
            <Icon name={FATE_ICONS[fate]} />
            {fate}
          </span>
        )}
        <div class="steppers">
          {counts.shards !== undefined && (
            <Stepper
              label="Shards"
              subject={`shards of ${name}`}
              before={before.shards ?? 0}
              after={counts.shards}
              onChange={scaler && ((shards) => scaler.setShards(component, shards))}
            />
          )}
          <Stepper
            label={kind === "Sharding" ? "Replicas each" : "Replicas"}
            subject={`replicas of ${name}`}
            before={before.replicas}
            after={counts.replicas}
            onChange={scaler && ((replicas) => scaler.setReplicas(component, replicas))}
          />
          {kind === "Sharding" &&
            counts.instances.map((template) => templateStepper(template.name, template.name))}
        </div>
      </div>
      <div class="component-body">
        {kind === "Sharding" ? (
          <Shards component={component} view={view} />
        ) : (
          workloads[0] && (
            <Workload
              workload={workloads[0]}
              component={component}
              view={view}
              isEntry
              stepperFor={templateStepper}
            />
          )
        )}
        {workloads.length === 0 && <p class="muted">No pods can be named from this spec.</p>}
      </div>
      {serving && <ServingStrip serving={serving} isSharded={kind === "Sharding"} />}
      {fate !== "deleted" && <Sizes component={component} before={previous} scaler={scaler} />}
      {view.selected?.component === component ? (
        <Inspector pod={view.selected} view={view} />
      ) : (
        planned && <Changes planned={planned} />
      )}
    </section>
  );
}
