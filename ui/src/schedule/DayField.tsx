import { parseDate } from "@internationalized/date";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import {
  Button,
  Calendar,
  CalendarCell,
  CalendarGrid,
  CalendarGridBody,
  CalendarGridHeader,
  CalendarHeaderCell,
  Heading,
} from "react-aria-components";
import { Labelled } from "../components/fields";

interface Props {
  label: string;
  /** Days are written as YYYY-MM-DD. */
  value: string | null;
  earliest: string;
  /** In the plan's zone, where it may not be the user's day. */
  today: string;
  onChange: (day: string) => void;
}

export function DayField({ label, value, earliest, today, onChange }: Props): ReactNode {
  return (
    <Labelled label={label}>
      {(id) => (
        <Calendar
          className="calendar"
          aria-labelledby={id}
          firstDayOfWeek="mon"
          minValue={parseDate(earliest)}
          defaultFocusedValue={parseDate(value ?? earliest)}
          value={value === null ? null : parseDate(value)}
          onChange={(day) => onChange(day.toString())}
        >
          <div className="calendar-head">
            <Heading />
            <Button slot="previous" className="button square quiet">
              <ChevronLeft />
            </Button>
            <Button slot="next" className="button square quiet">
              <ChevronRight />
            </Button>
          </div>
          <CalendarGrid>
            <CalendarGridHeader>{(name) => <CalendarHeaderCell>{name}</CalendarHeaderCell>}</CalendarGridHeader>
            <CalendarGridBody>
              {(day) => <CalendarCell date={day} className={day.toString() === today ? "day today" : "day"} />}
            </CalendarGridBody>
          </CalendarGrid>
        </Calendar>
      )}
    </Labelled>
  );
}
