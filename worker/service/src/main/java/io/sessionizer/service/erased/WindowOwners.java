package io.sessionizer.service.erased;

import io.sessionizer.history.Span;
import io.sessionizer.service.plan.WindowPlan;
import io.sessionizer.windows.row.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells whose one window's rows are. A row that many share is nobody's, but its aggregates may show an id. */
public final class WindowOwners {
    private final WindowPlan window;
    private final List<Column> keyColumns;
    private final List<Integer> idParts;

    public WindowOwners(WindowPlan window) {
        this.window = window;
        this.keyColumns = window.rows().keyColumns();
        this.idParts = window.key().partsThat(window.rows()::readsIdentity);
    }

    /** The columns whose values {@link #markOf} takes. They are also the parts of a key. */
    public List<Column> keyColumns() {
        return keyColumns;
    }

    /** The mark under which a row with this key and these bounds must go. */
    public Optional<Mark> markOf(Marks marks, List<? extends @Nullable Object> key, long start, long end) {
        Span span = window.spanOf(start, end);
        if (window.key().hasIdentity()) {
            String user = (String) key.get(window.key().anonymousPart() - 1);
            String device = (String) key.get(window.key().anonymousPart());
            // Where logins are followed, a user's visits are in the user's own rows.
            return user == null && window.key().followsLogins()
                    ? marks.find(device, span, Mark.Kind.DEVICE)
                    : marks.ofOwner(user, device, span);
        }
        return idParts.stream()
                .flatMap(part -> marks.find((String) key.get(part), span, Mark.Kind.values()).stream())
                .findFirst();
    }

    /** The aggregates and fields that may hold a customer's id. */
    public List<Column> showingIds() {
        return window.table().columns().stream()
                .filter(column -> window.rows().showsIdentity(column.name()))
                .toList();
    }
}
