const STEPS: Readonly<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** A key handler for a container, in which the arrows, Home and End move the focus among `selector`. */
export function arrowKeys(selector: string) {
  return (event: KeyboardEvent): void => {
    const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
    const from = items.indexOf(event.target as HTMLElement);
    const step = STEPS[event.key];
    const to = step ? from + step : { Home: 0, End: items.length - 1 }[event.key];
    if (from < 0 || to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    items[to]?.focus();
  };
}
