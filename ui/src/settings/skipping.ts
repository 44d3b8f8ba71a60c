import { statePerAgent } from "../api/selection";

export const useFirstRun = statePerAgent({ isSkipped: false });
