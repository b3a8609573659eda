/** As much as the planner reads; refusing sooner spares the editor. */
const MAX_BYTES = 64 * 1024 * 1024;

/** The files as one text of several documents, in name order. Rejects with a sentence for the user. */
export async function readFiles(files: readonly File[]): Promise<string> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MAX_BYTES) {
    throw new Error("That is more than the 64 MiB that podplan reads.");
  }
  const texts = await Promise.all(files.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(readText));
  // The editor holds only line feeds, and positions must agree with it.
  return texts
    .map((text) => text.replace(/\r\n?/g, "\n"))
    .reduce((all, text) => `${all}${all.endsWith("\n") ? "" : "\n"}---\n${text}`);
}

/** Unlike `File.text()`, a FileReader honours a UTF-16 byte-order mark, which PowerShell writes. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () =>
      reject(new Error(`${file.name} could not be read. If it is a folder, choose the files in it.`));
    reader.readAsText(file);
  });
}
