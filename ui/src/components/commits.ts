/** As long as Git and the forges usually show it. */
export const shortCommit = (id: string): string => id.slice(0, 7);
