/** A click handler for a button that gives way to another, on which the second click of a double click would land. */
export const once = (run: () => void) => (event: MouseEvent): void => {
  event.stopPropagation();
  if (event.detail < 2) run();
};
