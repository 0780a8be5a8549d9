-- CreateIndex
CREATE INDEX "Job_status_kind_projectId_id_idx" ON "Job"("status", "kind", "projectId", "id");
